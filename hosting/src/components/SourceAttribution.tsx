import type { Attribution } from "../api/types";
import { t } from "../i18n/language";

/** The source URL and the licence of a text. */
export function SourceAttribution({ source }: { source: Attribution | null }) {
  const hostname = source?.url?.match(/^https?:\/\/([^/?#]+)/i)?.[1];
  if (!source || !(hostname || source.licence)) return null;
  return (
    <p class="py-2 text-xs text-muted">
      {t().task.source}{" "}
      {hostname && (
        <a class="underline underline-offset-2" href={source.url ?? ""} target="_blank" rel="noreferrer">
          {hostname}
        </a>
      )}
      {hostname && source.licence && " · "}
      {source.licence}
    </p>
  );
}
