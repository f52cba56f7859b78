/** The interfaces that a kind implements. */

import type { ComponentChildren } from "preact";
import type { RequestBody } from "../api/client";
import type { ErrorInfo } from "../api/errors";
import type { CampaignDetail, ItemDetail, Task } from "../api/types";

/** A response to a task of any kind. */
export type TaskResponse = RequestBody<"POST /api/campaigns/{campaign}/tasks/{id}/submit">;

/** An admin's override of an item of any kind. */
export type AdminOverride = RequestBody<"POST /api/admin/campaigns/{campaign}/items/{id}/ruling">;

export interface ViewProps<T extends Task, Content> {
  campaign: CampaignDetail;
  task: T;
  /**
   * The value last passed to `onChange`. It is stored as JSON, and is the only state that survives a reload.
   */
  content: Content | undefined;
  onChange(content: Content): void;
  /** Queues `response` in the outbox, and shows the next task immediately. */
  onSubmit(response: TaskResponse, content: Content): void;
  isAmending: boolean;
  /** The response that is being amended. */
  previousResponse?: unknown;
  serverError: ErrorInfo | undefined;
  /** The Skip and Report buttons. The view positions them. */
  actions: ComponentChildren;
}

export interface PreviewProps<T extends Task, Response = unknown> {
  campaign: CampaignDetail;
  task: T;
  /** In `TaskPreview`, the expected response. */
  response: Response;
}

export interface Stage<T extends Task = Task, Content = unknown> {
  View(props: ViewProps<T, Content>): ComponentChildren;
  /** Whether `content` can be discarded without losing input. */
  isBlank(content: Content): boolean;
  /** Returns a text that identifies `task` to the user. The default is its `context`. */
  getExcerpt?(task: T): string;
  /** Whether the settings of `campaign` give this stage no tasks. */
  isDisabled?(campaign: CampaignDetail): boolean;
  /** Whether one or two taps submit a task. A quick stage has an undo shortcut and progress milestones. */
  isQuick?: boolean;
  /** Read-only views of a task and a response, for the quiz's result page. */
  TaskPreview?(props: PreviewProps<T>): ComponentChildren;
  ResponsePreview?(props: PreviewProps<T>): ComponentChildren;
}

export type Stages = Record<string, Stage>;

export interface InspectorProps {
  campaign: CampaignDetail;
  item: ItemDetail;
  /** Renders the name of the annotator with `pseudonym`. */
  renderAnnotator(pseudonym: string): ComponentChildren;
  /** Sends an admin override, and rerenders with the updated item. */
  onOverride(override: AdminOverride): Promise<void>;
}
