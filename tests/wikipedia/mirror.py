"""A Wikipedia and its dump server, on loopback."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, quote, urlsplit

PROSE = (
    "Ο φάρος χτίστηκε από ντόπια πέτρα στο βόρειο ακρωτήρι, εκεί όπου τα καράβια έχαναν τον δρόμο τους. "
    "Οι φύλακες ανέβαιναν κάθε βράδυ τη στριφογυριστή σκάλα και άναβαν τη λάμπα με λάδι που έφερνε καΐκι. "
    "Τον χειμώνα το νησί έμενε εβδομάδες χωρίς ταχυδρομείο, και τα παιδιά τους μάθαιναν γράμματα στο σπίτι. "
    "Αργότερα μπήκε αυτόματος μηχανισμός, οι οικογένειες έφυγαν, και το κτίριο ρήμαξε από την αλμύρα. "
    "Σήμερα έχει επισκευαστεί, στεγάζει ένα μικρό μουσείο και δέχεται επισκέπτες όλο το καλοκαίρι. "
    "Από την κορυφή του φαίνεται η απέναντι ακτή."
)


def make_paragraph(opening):
    return f"{opening} {PROSE}"


class Mirror:
    def __init__(self):
        self.pages, self.redirects, self.featured = {}, {}, []
        self.files, self.honours_ranges = {}, True
        self.script = []
        """The next replies: each is JSON, a function of the handler, or None for the usual one."""
        self.requests, self.headers = [], []

    def add_article(self, title, text=None, wikitext="", **fields):
        self.pages[title] = {
            "ns": 0,
            "title": title,
            "extract": make_paragraph(f"Αυτό είναι το λήμμα {len(self.pages)}.") if text is None else text,
            "fullurl": f"https://el.wikipedia.org/wiki/{quote(title.replace(' ', '_'))}",
            "revisions": [{"revid": 7000 + len(self.pages), "slots": {"main": {"*": wikitext}}}],
            **fields,
        }

    def publish(self, date, files, status="done"):
        """`files` are the dumps' contents, by name."""
        jobs = {
            name: {
                "status": status,
                "files": {name: {"size": len(data), "sha1": hashlib.sha1(data).hexdigest()}},
            }
            for name, data in files.items()
        }
        self.files |= {f"/elwiki/{date}/{name}": data for name, data in files.items()}
        self.files[f"/elwiki/{date}/dumpstatus.json"] = json.dumps({"jobs": jobs}).encode()
        self.files["/elwiki/"] = self.files.get("/elwiki/", b"") + f'<a href="{date}/">{date}/</a>'.encode()

    def list_requested_titles(self):
        return [request["titles"] for request in self.requests if "titles" in request]

    def handle_request(self, handler):
        url = urlsplit(handler.path)
        query = dict(parse_qsl(url.query))
        self.requests.append(query or url.path)
        self.headers.append(handler.headers)
        scripted = self.script.pop(0) if self.script else None
        if callable(scripted):
            scripted(handler)
        elif scripted or query:
            handler.send_payload(json.dumps(scripted or self._query(query)).encode())
        elif url.path not in self.files:
            handler.send_payload(b"", 404)
        else:
            start = int(handler.headers.get("Range", "bytes=0-")[6:-1]) * self.honours_ranges
            handler.send_payload(self.files[url.path][start:], 206 if start else 200)

    def _query(self, query):
        if query.get("list") == "search":
            has = any if " OR " in query["srsearch"] else all
            words = query["srsearch"].replace(" OR ", " ").split()
            hits = [t for t, page in self.pages.items() if has(w in page["extract"].lower() for w in words)]
            return {"query": {"search": [{"ns": 0, "title": title} for title in hits]}}
        if "list" in query:
            start = int(query.get("pwpcontinue", 0))
            more = {"continue": {"pwpcontinue": str(start + 10), "continue": "-||"}}
            members = [
                {"ns": 4 if title.startswith("Βικιπαίδεια:") else 0, "title": title}
                for title in self.featured
            ]
            return {"query": {query["list"]: members[start : start + 10]}} | (
                more if members[start + 10 :] else {}
            )
        title = (
            self.redirects.get(query["titles"], query["titles"]) if "redirects" in query else query["titles"]
        )
        return {"query": {"pages": {"1": self.pages.get(title, {"ns": 0, "title": title, "missing": ""})}}}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.mirror.handle_request(self)

    def send_payload(self, body, status=200, headers=None):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serve_mirror():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.mirror = mirror = Mirror()
        mirror.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield mirror
        server.shutdown()
