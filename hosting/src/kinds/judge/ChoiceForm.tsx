/** Multiple-choice questions, answered by pointer or key. The last missing answer triggers `onSubmit`. */
import type { CampaignDetail } from "../../api/types";
import { getDigit, useGlobalShortcut } from "../../components/keyboard";
import { formatNumber } from "../../i18n/format";
import { AnalysisText } from "./ItemCard";
import { type Answers, getChoiceName, getShortcutKeys, type Question } from "./questions";

interface Props {
  campaign: CampaignDetail;
  questions: Question[];
  answers: Answers;
  /** After an undo, shown for each question that `answers` lacks. */
  previousAnswers?: Answers;
  /** Vote counts by question key and choice index, shown to a reviewer. */
  votes?: Record<string, number[]>;
  onChange(answers: Answers): void;
  onSubmit(answers: Answers): void;
}

export function ChoiceForm({
  campaign,
  questions,
  answers,
  previousAnswers,
  votes,
  onChange,
  onSubmit,
}: Props) {
  const isUnansweredIn = (values: Answers) => (question: Question) => !Object.hasOwn(values, question.key);
  const currentQuestion = questions.find(isUnansweredIn(answers)) ?? questions[0];

  function selectChoice({ key }: Question, choice: string | null) {
    const nextAnswers = { ...answers, [key]: choice };
    (questions.some(isUnansweredIn(nextAnswers)) ? onChange : onSubmit)(nextAnswers);
  }

  useGlobalShortcut((event) => {
    if (event.key === "Backspace" && Object.keys(answers).length)
      return onChange(Object.fromEntries(Object.entries(answers).slice(0, -1)));
    const pressedKey = getDigit(event) ?? event.key;
    const choice = currentQuestion?.choices[getShortcutKeys(currentQuestion).indexOf(pressedKey)];
    if (currentQuestion && choice !== undefined) selectChoice(currentQuestion, choice);
  });

  return questions.map((question) => (
    <fieldset key={question.key} class="min-w-0">
      <legend class="mb-2 font-medium" dir="auto">
        {question.proposal ? <AnalysisText campaign={campaign} {...question.proposal} /> : question.text}
      </legend>
      <div class="flex flex-wrap gap-2">
        {question.choices.map((choice, index) => (
          <button
            type="button"
            class={`button min-h-12 flex-1 px-3 ${hasLongChoices(question) ? "basis-2/5 sm:basis-0" : ""} ${choice === null ? "text-muted" : ""}`}
            data-quick
            aria-keyshortcuts={getShortcutKeys(question)[index]}
            aria-pressed={{ ...previousAnswers, ...answers }[question.key] === choice}
            onClick={() => selectChoice(question, choice)}
          >
            {getShortcutKeys(question)[index] !== choice && (
              <span
                aria-hidden="true"
                class={`pointer-coarse:hidden ${question === currentQuestion ? "" : "invisible"}`}
              >
                <kbd>{getShortcutKeys(question)[index]}</kbd>
              </span>
            )}
            <bdi>{getChoiceName(choice)}</bdi>
            {votes && <span class="badge">{formatNumber(votes[question.key]?.[index] ?? 0)}</span>}
          </button>
        ))}
      </div>
    </fieldset>
  ));
}

const hasLongChoices = ({ choices }: Question) => choices.map(getChoiceName).join("").length > 24;
