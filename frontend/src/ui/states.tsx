import { Alert, Button, Skeleton, Stack, Text, ThemeIcon, Title } from "@mantine/core";
import { type Icon, IconAlertCircle } from "@tabler/icons-react";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { humanise } from "@/analysis/format";
import { ApiError } from "@/api/client";

interface EmptyProps {
  icon: Icon;
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: Glyph, title, children, action }: EmptyProps) {
  return (
    <Stack align="center" justify="center" gap="xs" py={48} px="md" ta="center" h="100%">
      <ThemeIcon size={48} radius="xl" variant="light">
        <Glyph size={26} stroke={1.6} />
      </ThemeIcon>
      <Title order={2}>{title}</Title>
      <Text c="dimmed" size="sm" maw={520}>
        {children}
      </Text>
      {action}
    </Stack>
  );
}

export function Loading({ what }: { what: string }) {
  return (
    <Stack role="status" aria-label={`Loading ${what}`} gap="sm" py="sm">
      <Skeleton h={28} w="30%" />
      <Skeleton h={120} />
      <Skeleton h={28} />
    </Stack>
  );
}

/** A short refusal, such as "it cannot be empty", needs the name of its field. */
export function refusalText(error: Error): string {
  const field = error instanceof ApiError ? error.problems[0]?.field : undefined;
  const isSentence = /^\p{Lu}/u.test(error.message);
  return field && !isSentence ? `${humanise(field)}: ${error.message}` : error.message;
}

interface ProblemProps {
  title: string;
  error: Error | string | null;
  retry?: () => unknown;
}

export function Problem({ title, error, retry }: ProblemProps) {
  if (!error) return null;
  return (
    <Alert color="red" icon={<IconAlertCircle />} title={title}>
      <Text size="sm" className="wrap-anywhere" style={{ whiteSpace: "pre-wrap" }}>
        {typeof error === "string" ? error : refusalText(error)}
      </Text>
      {retry && (
        <Button mt="xs" size="xs" variant="default" onClick={retry}>
          Try again
        </Button>
      )}
    </Alert>
  );
}

interface LoadedProps<T> {
  query: UseQueryResult<T>;
  what: string;
  children: (data: T) => ReactNode;
}

/** A query's data. When a refresh fails, the last data stays on screen under the error. */
export function Loaded<T>({ query, what, children }: LoadedProps<T>) {
  const verb = query.data === undefined ? "load" : "refresh";
  return (
    <>
      <Problem title={`Could not ${verb} ${what}`} error={query.error} retry={query.refetch} />
      {query.data === undefined ? !query.error && <Loading what={what} /> : children(query.data)}
    </>
  );
}
