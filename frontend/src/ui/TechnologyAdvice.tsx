import { Alert, Anchor } from "@mantine/core";
import { IconBulb } from "@tabler/icons-react";
import { Link, useMatch } from "react-router";
import { useCatalog } from "@/api/catalog";

/** What the default technology says of itself, such as that papers should use another. */
export function TechnologyAdvice() {
  const catalog = useCatalog().data;
  const onTechnologies = useMatch("/technologies") !== null;
  const advice = catalog?.technologies[catalog.default_technology]?.advice;
  if (!advice) return null;
  return (
    <Alert icon={<IconBulb />} py="xs" role="note">
      {advice}{" "}
      {onTechnologies ? (
        "The server's IBEX_DSE_DEFAULT_TECHNOLOGY sets the default."
      ) : (
        <Anchor component={Link} to="/technologies" inherit underline="always">
          See the technologies
        </Anchor>
      )}
    </Alert>
  );
}
