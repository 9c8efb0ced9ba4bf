"""A server on loopback, and imitations of the publishers' pages."""

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Site:
    """A route is a body, a (status, headers, body), a function of the handler, or a list of those in turn."""

    def __init__(self, routes=None):
        self.routes, self.requests, self.times, self.agents = routes or {}, [], [], set()
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.requests.append(self.path)
                site.times.append(time.monotonic())
                site.agents.add(self.headers["User-Agent"])
                reply = site.routes.get(self.path.partition("?")[0], (404, {}, ""))
                if isinstance(reply, list):
                    reply = reply.pop(0) if len(reply) > 1 else reply[0]
                with suppress(OSError):
                    if (reply := reply(self) if callable(reply) else reply) is not None:
                        self.answer(*(reply if isinstance(reply, tuple) else (200, {}, reply)))

            def answer(self, status, headers, body):
                body = body.encode() if isinstance(body, str) else body
                self.send_response(status)
                for name, value in ({"Content-Length": len(body)} | headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()


def sitemap(urls, index=False):
    outer, inner = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    entries = "".join(f"<{inner}><loc>{url}</loc></{inner}>" for url in urls)
    return f'<{outer} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{outer}>'


def voa_page(title, text, section, date="2012-05-29", author="", kind="pg-article"):
    return (
        f'<html><head><meta name="Author" content="{author}"></head><body class="{kind}">'
        f'<div class="category"><a href="/z/1">{section}</a></div><h1 class="title pg-title">{title}</h1>'
        f'<time pubdate="pubdate" datetime="{date}T10:00:00+05:00"></time><div id="article-content"><div class="wsw">'
        f'<span class="dateline">واشنگٹن</span><span>{section}</span><br><br><span>{text}</span>'
        '<div class="wsw__embed">یہ بھی پڑھیے</div></div></div></body></html>'
    )


def bbc_old_page(title, text, date="2012-03-04"):
    return (
        f'<html><head><meta name="dcterms.created" content="{date}T09:00:00+00:00"></head><body class="story">'
        f'<h1>{title}</h1><div class="story-body"><div class="bodytext"><div><p class="caption">تصویر</p></div>'
        f'<p class="ingress">{text}</p></div></div></body></html>'
    )


def next_page(data):
    return (
        f'<html><script id="__NEXT_DATA__">{json.dumps({"props": {"pageProps": {"pageData": data}}})}</script></html>'
    )
