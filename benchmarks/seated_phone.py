import http.client
import json
from contextlib import closing
from urllib.parse import urlsplit


class SeatedPhone:
    """A guest's phone, which votes and gives a clue whenever its page offers that."""

    def __init__(self, join_address, name):
        self._place, self._name, self._pass = urlsplit(join_address), name, ""
        self._pass = self._send("join", {"code": self._place.fragment, "name": name})["pass"]

    def look(self):
        """Returns whether it is still seated."""
        news = self._send("news")
        if news.get("topics") and not any(topic["is_mine"] for topic in news["topics"]):
            self._send("vote", {"topic": news["topics"][0]["id"]})
        elif news.get("clues") and not news["clues"][0]["text"]:
            self._send("clue", {"round": news["round"], "text": f"The clue of {self._name}"})
        return news["name"] is not None

    def _send(self, action, fields=None):
        headers = {"X-Pass": self._pass, "Content-Type": "application/json", "Accept": "application/json"}
        with closing(http.client.HTTPConnection(self._place.netloc, timeout=30)) as connection:
            connection.request("POST" if fields else "GET", f"/seat/{action}", fields and json.dumps(fields), headers)
            answer = connection.getresponse()
            # The table may have moved on since the news.
            assert answer.status in (200, 409), (action, answer.status, answer.read())
            return json.load(answer)
