"""The table of tags that campaign.toml names."""

import pytest

from eranos.errors import CommandError
from eranos.project.directory import Project


def read_legend(directory, content):
    (campaign := directory / "campaigns/tags").mkdir(parents=True)
    (campaign / "campaign.toml").write_text(
        'title = "Tags"\nkind = "judge"\nlanguage = "hr"\n[settings]\nlegend = "legend.csv"\n'
    )
    (campaign / "legend.csv").write_bytes(content)
    return Project(directory).read_campaign_config("tags").settings["legend"]


def test_legend_accepts_repeated_tag_and_empty_meaning(tmp_path):
    assert read_legend(tmp_path, b"Tag;Meaning\nN;noun\nV;\nN;\nN;noun\n") == {"N": "noun", "V": ""}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"tag,description\nN,noun\n", "description.*meaning"),
        (b"tag,meaning\nN,noun\nN,name\n", "line 3: .*'N'"),
        ("tag,meaning\nM,množina\n".encode("windows-1250"), "legend.csv.*UTF-8"),
    ],
)
def test_legend_rejects_file_that_would_lose_meanings(tmp_path, content, message):
    with pytest.raises(CommandError, match=message):
        read_legend(tmp_path, content)
