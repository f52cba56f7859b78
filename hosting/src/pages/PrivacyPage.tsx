import { getProject } from "../app/project";
import { LocalizedHtml } from "../components/LocalizedHtml";
import { Page } from "../components/Page";
import { t } from "../i18n/language";

export function PrivacyPage() {
  return (
    <Page title={t().privacy}>
      <LocalizedHtml translations={getProject().privacy} />
    </Page>
  );
}
