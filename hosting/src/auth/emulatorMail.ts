/** Reads the Auth emulator's out-of-band codes. A deployed site never loads this module. */

import { fetchJson } from "../api/client";
import { auth } from "./firebase";

export type MailKind = "VERIFY_EMAIL" | "PASSWORD_RESET";

interface OobCode {
  email: string;
  requestType: MailKind;
  oobLink: string;
}

export async function fetchLatestMailLink(
  emulatorUrl: string,
  email: string,
  kind: MailKind,
): Promise<string | undefined> {
  const url = `${emulatorUrl}/emulator/v1/projects/${auth.app.options.projectId}/oobCodes`;
  const { oobCodes } = await fetchJson<{ oobCodes: OobCode[] }>(url);
  const mail = oobCodes.findLast((mail) => mail.email === email.toLowerCase() && mail.requestType === kind);
  return mail && `/mail-link${new URL(mail.oobLink).search}`;
}
