import { Code, Drawer, Text } from "@mantine/core";
import { useLayoutEffect, useRef } from "react";
import { useLog } from "@/api/steps";
import { Loaded } from "./states";
import { useUrl } from "./useUrl";

function LogText({ text }: { text: string }) {
  const box = useRef<HTMLElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [text]);
  return (
    <Code
      ref={box}
      block
      role="log"
      aria-label="Tool output"
      tabIndex={0}
      h="calc(100vh - 130px)"
      style={{ overflow: "auto", whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}
      onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
        following.current = scrollHeight - scrollTop - clientHeight < 40;
      }}
    >
      {text}
    </Code>
  );
}

function Log({ stepKey }: { stepKey: string }) {
  return (
    <Loaded query={useLog(stepKey)} what="the log">
      {({ text, ended, cut }) => (
        <>
          <Text size="xs" c="dimmed" mb={6}>
            {ended ? "The step has ended." : "Following the step as it runs."}
            {cut && " Only the end of this long log is shown."}
          </Text>
          <LogText text={text || (ended ? "The step wrote nothing." : "Nothing yet.")} />
        </>
      )}
    </Loaded>
  );
}

/** The log of the step that `?log=` names. */
export function LogDrawer({
  steps,
}: {
  steps: readonly { key: string | null; kind: string; title: string | null }[];
}) {
  const [params, change] = useUrl();
  const key = params.get("log");
  const step = steps.find((each) => each.key === key);
  return (
    <Drawer
      opened={key !== null}
      onClose={() => change({ log: null })}
      position="right"
      size="min(960px, 100vw)"
      title={step ? `Log of ${step.kind}: ${step.title}` : "Log"}
      closeButtonProps={{ "aria-label": "Close" }}
    >
      {key && <Log stepKey={key} />}
    </Drawer>
  );
}
