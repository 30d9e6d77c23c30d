import { useState } from "preact/hooks";
import type { Result } from "#protocol/core";
import { texts as shared } from "#protocol/messages/app/settings";
import { ruleTexts as texts } from "#protocol/messages/app/settings/rules";
import { Loaded, folderName, useApp } from "../app/index.ts";
import {
  Badge,
  Button,
  List,
  Section,
  Select,
  Switch,
  TextField,
  showDialog,
} from "../ui/index.ts";
import { useListing, useSettings } from "./context.ts";
import { FormDialog, Item, None, removal } from "./parts.tsx";

type Rule = Result<"rules/list">["rules"][number];

const tones = { deny: "danger", prompt: "warning", allow: "success" } as const;
const decisions = Object.keys(tones) as Rule["decision"][];
/** A misspelt name would make a rule that never matches, so the usual ones need no typing. */
const USUAL_TOOLS = ["bash", "read_file", "write_file", "web_fetch", "web_search", "browser"];

function RuleDialog({ project, close }: { project: string; close: () => void }) {
  const { client } = useApp();
  const [decision, setDecision] = useState<Rule["decision"]>("deny");
  const [usual, setUsual] = useState("bash");
  const [other, setOther] = useState("");
  const [pattern, setPattern] = useState("");
  const [isOnlyHere, setOnlyHere] = useState(false);
  const add = async () =>
    client.request("rules/add", {
      decision,
      tool: usual || other.trim(),
      pattern: pattern.trim() || undefined,
      folder: isOnlyHere ? (await client.request("trust/get", { cwd: project })).folder : undefined,
    });
  return (
    <FormDialog title={texts.add()} action={shared.add()} submit={add} close={close}>
      <Select
        label={texts.decision()}
        value={decision}
        options={decisions.map((value) => ({ value, label: texts[value]() }))}
        onChange={setDecision}
      />
      <Select
        label={texts.tool()}
        value={usual}
        options={[...USUAL_TOOLS, ""].map((value) => ({
          value,
          label: value || texts.otherTool(),
        }))}
        onChange={setUsual}
      />
      {!usual && (
        <TextField
          label={texts.toolName()}
          hint={texts.toolHint()}
          mono
          value={other}
          onInput={setOther}
        />
      )}
      <TextField
        label={texts.pattern()}
        hint={texts.patternHint()}
        mono
        value={pattern}
        onInput={setPattern}
      />
      {project && (
        <Switch
          label={texts.onlyHere({ project: folderName(project) })}
          checked={isOnlyHere}
          onChange={setOnlyHere}
        />
      )}
    </FormDialog>
  );
}

function RuleItem({ rule }: { rule: Rule }) {
  const { app, client } = useSettings();
  const { id, tool, pattern, folder, decision, escalate, origin } = rule;
  const name = pattern === undefined ? tool : `${tool}: ${pattern}`;
  const where = folder ? texts.inFolder({ folder }) : texts.everywhere();
  return (
    <Item
      name={name}
      detail={origin === "project" ? texts.fromProject() : where}
      badges={
        <Badge tone={tones[decision]}>
          {escalate && decision === "allow" ? texts.allowOutside() : texts[decision]()}
        </Badge>
      }
      menu={[
        origin === "user" && removal(app, { name }, () => client.request("rules/remove", { id })),
      ]}
    />
  );
}

export function Rules() {
  const { client, folderParams, project } = useSettings();
  const request = useListing(() => client.persist("rules/list", folderParams), [folderParams.cwd]);
  const add = () => void showDialog((close) => <RuleDialog project={project} close={close} />);
  return (
    <Section
      title={texts.title()}
      hint={texts.hint()}
      actions={
        <Button icon="plus" onClick={add}>
          {texts.add()}
        </Button>
      }
    >
      <Loaded request={request}>
        {({ rules }) =>
          rules.length === 0 ? (
            <None>{texts.none()}</None>
          ) : (
            <List boxed>
              {rules.map((rule) => (
                <RuleItem key={rule.origin + rule.id} rule={rule} />
              ))}
            </List>
          )
        }
      </Loaded>
    </Section>
  );
}
