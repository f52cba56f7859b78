"""The tools of the `judge` kind: crowd judgements of texts and of taggers' output."""

from eranos.kinds import KindTools
lazy from eranos.kinds.judge.exporter import export_campaign
lazy from eranos.kinds.judge.importer import JudgeImporter
lazy from eranos.kinds.judge.report import report_campaign

TOOLS = KindTools(
    import_formats="two taggers' CoNLL-U or CoNLL files; annotation tools' exports",
    formats=("csv", "jsonl"),
    options={"import": ("gold",), "export": ("reviewed",), "report": ()},
    load_importer=lambda: JudgeImporter,
    load_exporter=lambda: export_campaign,
    load_reporter=lambda: report_campaign,
)
