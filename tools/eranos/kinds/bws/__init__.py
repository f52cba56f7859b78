"""The tools of the `bws` kind: best-worst scaling."""

from eranos.kinds import KindTools
lazy from eranos.kinds.bws.exporter import export_campaign
lazy from eranos.kinds.bws.importer import BwsImporter
lazy from eranos.kinds.bws.report import report_campaign

TOOLS = KindTools(
    import_formats="Litescale's input; a .txt file with one text a line",
    formats=("all", "scores", "judgements", "litescale", "labels"),
    options={"import": ("gold",), "export": ("method", "threshold", "seed"), "report": ("lexicon", "method")},
    load_importer=lambda: BwsImporter,
    load_exporter=lambda: export_campaign,
    load_reporter=lambda: report_campaign,
)
