/** An item's questions: those of the campaign's settings, or one for each proposal of a token. */
import type {
  CampaignDetail,
  JudgeProposal,
  JudgeQuestion,
  JudgeResponse,
  JudgeSettings,
  JudgeView,
} from "../../api/types";
import { t } from "../../i18n/language";

export type Answers = JudgeResponse["answers"];

export interface Question {
  key: string;
  text: string;
  /** `null` means "don't know". */
  choices: (string | null)[];

  proposal?: JudgeProposal;
}

export const PROPOSAL_CHOICES = ["yes", "no", null];

export const getSettings = (campaign: CampaignDetail) => campaign.settings as Required<JudgeSettings>;

export function getQuestions(
  campaign: CampaignDetail,
  { proposals }: Pick<JudgeView, "proposals">,
): Question[] {
  const text = t().judge.defaultQuestion;
  if (proposals.length)
    return proposals.map((proposal, index) => ({
      key: `${index + 1}`,
      text,
      choices: PROPOSAL_CHOICES,
      proposal,
    }));
  return (getSettings(campaign).questions as Required<JudgeQuestion>[]).map((question) => ({
    key: question.name,
    text: question.text || text,
    choices: [...question.choices, ...(question.dont_know ? [null] : [])],
  }));
}

export function getChoiceName(choice: string | null): string {
  const { yes, no, dontKnow } = t().judge;
  return choice === "yes" ? yes : choice === "no" ? no : (choice ?? dontKnow);
}

/**
 * Returns the shortcut key of each choice, and then that of "don't know". If all choices are digits, they are
 * the keys.
 */
export function getShortcutKeys({ choices }: Question): string[] {
  const values = choices.filter((choice) => choice !== null);
  const keys = values.every((choice) => /^\d$/.test(choice))
    ? values
    : [..."1234567890".slice(0, values.length)];
  return [...keys, keys.includes("0") ? "." : "0"];
}
