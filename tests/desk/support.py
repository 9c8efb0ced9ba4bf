"""The desk without HTTP, with each piece of long work done at once."""

import csv
import io

from urdutc.desk import browsing, exporting, importing, survey
from urdutc.desk.jobs import Job
from urdutc.desk.workspace import Workspace


def as_csv(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def stories_csv(documents):
    return as_csv(["id", "headline", "body", "desk"], *([d.id, d.title, d.text, d.label] for d in documents))


class Desk:
    def __init__(self, folder):
        self.workspace = Workspace(folder)

    def reopen(self):
        self.workspace.close()
        self.workspace = Workspace(self.workspace.folder)

    def upload(self, files):
        upload = self.workspace.uploads.take(self.workspace.uploads.begin())
        for name, content in files.items():
            content = content.encode() if isinstance(content, str) else content
            with upload.new_file(name, len(content)) as file:
                file.write(content)
        return upload

    def add(self, files, model="news", choices=(), job=None, layouts=None):
        return importing.import_upload(
            self.workspace, self.upload(files), "batch", model, choices, job or Job(), layouts
        )

    def survey(self, files, layouts=None):
        return survey.survey(self.workspace, self.upload(files), layouts or {}, Job())

    def page(self, batch, **view):
        return browsing.page(self.workspace, batch, browsing.View(**view))

    def ids(self, batch, **view):
        return [story["id"] for story in self.page(batch, **view)["stories"]]

    def export(self, batch, format, checked_only=False):
        return self.workspace.scratch / exporting.export(self.workspace, batch, format, checked_only, Job())
