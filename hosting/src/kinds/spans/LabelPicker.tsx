/** The label buttons with their shortcuts, and the text of a labelled entry. */

import type { CampaignDetail, SpansCandidate } from "../../api/types";
import { getDigit } from "../../components/keyboard";
import { t } from "../../i18n/language";
import { getLabelHue, getSettings } from "./markup";

const getShortcutName = (index: number) => `${index > 9 ? "⇧" : ""}${(index + 1) % 10}`;

/** Digits select the first ten labels, and Shift with a digit the next ten. */
export function findLabelByShortcut(labels: string[], event: KeyboardEvent): string | undefined {
  const digit = getDigit(event);
  return digit && labels[((Number(digit) + 9) % 10) + (event.shiftKey && labels.length > 10 ? 10 : 0)];
}

interface Props {
  labels: string[];
  selectedLabel: string | undefined;
  onSelect(label: string): void;
}

export function LabelPicker({ labels, selectedLabel, onSelect }: Props) {
  return (
    // The maximum height shows half of the third row, to indicate that the list scrolls.
    <fieldset
      class="-m-0.5 mb-1.5 flex max-h-30 min-w-0 flex-wrap gap-1.5 overflow-y-auto p-0.5 lg:mb-2.5 lg:max-h-none"
      aria-label={t().shortcuts.labels}
    >
      {labels.map((label, index) => (
        <button
          type="button"
          class="label-color inline-flex min-h-10 flex-auto items-center justify-center gap-2 rounded-lg px-2.5 text-sm aria-pressed:ring-2"
          style={{ "--hue": getLabelHue(labels, label) }}
          aria-pressed={label === selectedLabel}
          onClick={() => onSelect(label)}
        >
          <kbd class="pointer-coarse:hidden">{getShortcutName(index)}</kbd>
          <bdi class="wrap-anywhere">{label}</bdi>
        </button>
      ))}
    </fieldset>
  );
}

interface EntryTextProps {
  campaign: CampaignDetail;
  text: string;
  label?: string;
  id?: string | null;
  /** The candidates in which to look up the name of `id`. */
  candidates?: SpansCandidate[];
}

/** Renders a span or a keyword, with its label and linked entity. */
export function EntryText({ campaign, text, label, id, candidates }: EntryTextProps) {
  const entity = candidates?.find((candidate) => candidate.id === id);
  return (
    <>
      <bdi class="font-serif text-base text-foreground" lang={campaign.language}>
        {text}
      </bdi>{" "}
      {label && (
        <bdi
          class="label-color rounded px-1.5 text-xs"
          style={{ "--hue": getLabelHue(getSettings(campaign).labels, label) }}
        >
          {label}
        </bdi>
      )}{" "}
      {entity?.name && <bdi class="text-sm text-foreground">{entity.name}</bdi>}{" "}
      {entity?.description && <bdi class="text-xs text-muted">{entity.description}</bdi>}{" "}
      {id && <bdi class="text-xs wrap-anywhere text-muted">{id}</bdi>}
    </>
  );
}
