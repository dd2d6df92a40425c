import { Button, Menu } from "@mantine/core";
import { IconChevronDown, IconDownload } from "@tabler/icons-react";

const INTERFACES = {
  native: "Our own instruction port",
  cfu: "CFU-Playground's CFU",
  pcpi: "PicoRV32's PCPI",
};

/** Downloads of working folders to start an upload from. */
export function Templates() {
  return (
    <>
      <Button
        variant="default"
        leftSection={<IconDownload size={16} />}
        component="a"
        href="/api/v1/templates/firmware.zip"
        download
      >
        Firmware template
      </Button>
      <Menu>
        <Menu.Target>
          <Button
            variant="default"
            leftSection={<IconDownload size={16} />}
            rightSection={<IconChevronDown size={16} />}
          >
            Extension template
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {Object.entries(INTERFACES).map(([name, title]) => (
            <Menu.Item
              key={name}
              component="a"
              href={`/api/v1/templates/extension.zip?interface=${name}`}
              download
            >
              {title}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
    </>
  );
}
