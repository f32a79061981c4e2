import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { PaneMessages, Survey } from "#messages";
import type { Arguments } from "../../kernel/messages";
import { SubmitButton } from "../../ui/Button";
import { Input, Select, submitting, Tick, useDomId } from "../../ui/fields";
import { plural } from "../../ui/numerals";
import { useBench } from "../bench";
import { Dialog } from "../Dialog";
import type { Loaded, TableUse } from "./LoadTable";

/** What a column holds: a variable by its place among the missing, or one of these. */
const [UNDECIDED, IGNORED, COUNTS] = [-3, -2, -1];

type Method = Arguments<PaneMessages, "fit_upload">["method"];

const METHODS: { name: Method; title: string; field?: string; hint: string }[] = [
  {
    name: "counts",
    title: "Counts alone",
    hint: "6 cases of 8 give 75%. A table row with no data becomes uniform.",
  },
  {
    name: "smoothing",
    title: "Smoothing",
    field: "Added to every count",
    hint: "With 1, 6 cases of 8 give 70%, and nothing unseen is impossible.",
  },
  {
    name: "updating",
    title: "Update my tables",
    field: "Cases behind each table row",
    hint: "Your numbers move towards the data. A table row with no data stays.",
  },
];

export const FITTING: TableUse = { purpose: "fitting", Form: FitDialog };

function FitDialog(loaded: Loaded): VNode {
  const survey = loaded.table.survey as Survey;
  return (
    <Dialog title={`Fit to ${plural(survey.rows, "row")} of ${loaded.fileName}`}>
      <div class="jt-fit jt-vbox">
        {loaded.readingChoices}
        <FitChoices key={survey.unused.join()} survey={survey} {...loaded} />
      </div>
    </Dialog>
  );
}

function FitChoices({ survey, table, isReadAsChosen, error }: Loaded & { survey: Survey }): VNode {
  const bench = useBench();
  const { kernel } = bench;
  const { missing, unused, likeCounts } = survey;
  const group = useDomId();
  const [method, setMethod] = useState<Method>("smoothing");
  const [amounts, setAmounts] = useState<Record<string, string>>({ smoothing: "1", updating: "10" });
  const [roles, setRoles] = useState(
    unused.map((column) => (likeCounts.includes(column) ? UNDECIDED : IGNORED)),
  );
  const [isHiddenAgreed, setHiddenAgreed] = useState(false);
  const [message, setMessage] = useState("");
  const hidden = missing.filter((_, place) => !roles.includes(place));
  const noData = `The file has no data on ${bench.titles(hidden)}.`;
  const mayBeMisspelt = hidden.length > 0 && roles.some((role) => role < COUNTS);

  const uses: [number, string][] = [
    [IGNORED, "Ignore it"],
    [COUNTS, "The number of cases in each row"],
    ...missing.map((name, place): [number, string] => [place, `The variable ${bench.title(name)}`]),
  ];
  const setRole = (at: number, role: number): void => {
    // The counts and each variable lie in one column only.
    setRoles(roles.map((old, place) => (place === at ? role : old === role ? IGNORED : old)));
    setHiddenAgreed(false);
    setMessage("");
  };
  const fit = async (): Promise<void> => {
    if (kernel.isBusy.value || !isReadAsChosen) return;
    const undecided = unused[roles.indexOf(UNDECIDED)];
    if (undecided) return setMessage(`The column ${undecided} may hold counts. Choose what it holds.`);
    if (mayBeMisspelt && !isHiddenAgreed) {
      return setMessage("Choose a column for each variable, or tick that the file has no data on it.");
    }
    setMessage("");
    const { value: refusal } = await kernel.do("fit_upload", {
      number: table.number,
      method,
      amount: amounts[method] ?? "",
      weights: unused[roles.indexOf(COUNTS)] ?? null,
      hidden,
      columns: unused.flatMap((column, place) => {
        const variable = missing[roles[place] ?? IGNORED];
        return variable === undefined ? [] : [[column, variable] as [string, string]];
      }),
    });
    if (refusal === null) bench.closeDialog();
    else setMessage(refusal ?? "");
  };

  return (
    <form class="jt-fit jt-vbox" onSubmit={submitting(fit)}>
      {survey.notes.map((note) => (
        <span key={note} class="jt-hint">
          {note}
        </span>
      ))}
      <div role="radiogroup" aria-label="Method">
        {METHODS.map(({ name, title, field, hint }) => (
          <div key={name} class="jt-fit-method jt-choices">
            <Tick group={group} isOn={method === name} onChange={() => setMethod(name)}>
              <b>{title}</b>
            </Tick>
            {field && method === name && (
              <label>
                {field}
                <Input
                  inputMode="decimal"
                  size={4}
                  value={amounts[name]}
                  onType={(text) => setAmounts({ ...amounts, [name]: text })}
                />
              </label>
            )}
            <span class="jt-hint">{hint}</span>
          </div>
        ))}
      </div>
      {unused.length > 0 && (
        <>
          <b>Columns that name no variable</b>
          <div class="jt-fields">
            {unused.map((column, at) => (
              <label key={column}>
                <span>{column}</span>
                <Select
                  label={`Column ${column}`}
                  choices={roles[at] === UNDECIDED ? [[UNDECIDED, "Choose…"], ...uses] : uses}
                  value={roles[at] ?? IGNORED}
                  onChoose={(role) => setRole(at, role)}
                />
              </label>
            ))}
          </div>
        </>
      )}
      {mayBeMisspelt ? (
        <Tick isOn={isHiddenAgreed} onChange={setHiddenAgreed}>
          {noData}
        </Tick>
      ) : (
        hidden.length > 0 && <span class="jt-hint">{noData}</span>
      )}
      <div class="jt-item">
        <span class="jt-danger" role={error || message ? "alert" : undefined}>
          {error ?? message}
        </span>
        <SubmitButton isDisabled={kernel.isBusy.value || !isReadAsChosen}>
          {kernel.isSlow.value ? "Fitting…" : "Fit"}
        </SubmitButton>
      </div>
    </form>
  );
}
