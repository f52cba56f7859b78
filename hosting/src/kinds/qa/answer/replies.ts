/** The draft content of the `answer` stage. Its field names are a stored format. */
import type { QaAnswerEntry, QaAnswerResponse, QaAnswerView, QaTaskQuestion } from "../../../api/types";
import { type Span, toApiSpan } from "../../../selection/spans";

export type ReplyFlag = NonNullable<QaAnswerEntry["flag"]>;

/** Has either `answer` or `flag`. */
export interface Reply {
  answer?: Span;
  flag?: ReplyFlag;
}

export interface AnswerContent {
  /** The index of the current question. */
  at: number;
  /** The replies, by `getReplyKey`. */
  said: Record<string, Reply>;
}

export const EMPTY_ANSWER_CONTENT: AnswerContent = { at: 0, said: {} };

export const isReplyComplete = ({ answer, flag }: Reply) => Boolean(answer ?? flag);

export const isAnswerContentBlank = ({ said }: AnswerContent) => !Object.values(said).some(isReplyComplete);

/** The key includes the question's text, so that a reply is not reused if a renewal changes that text. */
export const getReplyKey = ({ id, question }: QaTaskQuestion) => `${id} ${question}`;

export function toAnswerResponse({ said }: AnswerContent, task: QaAnswerView): QaAnswerResponse {
  return {
    answers: task.questions.map((question) => {
      const { answer, flag } = said[getReplyKey(question)] ?? {};
      return { id: question.id, ...(answer ? toApiSpan(task.context, answer) : { flag }) };
    }),
  };
}
