"""The Auth emulator sends no mail, so the links that it would send are shown in the terminal."""

from eranos.backends.emulators.emulators import PROJECT_ID, Emulators
from eranos.terminal import print_message


class MailPrinter:
    def __init__(self, emulators: Emulators) -> None:
        self._emulators = emulators
        self._shown: set[str] = set()

    def show_new_links(self) -> None:
        url = f"{self._emulators.local.auth}/emulator/v1/projects/{PROJECT_ID}/oobCodes"
        for mail in self._emulators.http.get(url).raise_for_status().json()["oobCodes"]:
            link, kind = mail["oobLink"], mail["requestType"]
            if link in self._shown:
                continue
            self._shown.add(link)
            # The address is untrusted, and may contain a line break or a control character.
            email = "".join(filter(str.isprintable, mail["email"]))
            if kind == "PASSWORD_RESET":
                # The emulator has no page that asks for the new password.
                print_message(
                    f"\nTo reset the password of {email}, put a new one at the end of this link and open it:"
                )
                print_message(f"  {link}&newPassword=")
            else:
                print_message(f"\nTo verify {email}, open:\n  {link}")
