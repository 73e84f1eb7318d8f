"""`whytree mcp`, through the SDK's own client."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters

HARBOUR = "imaginary-harbour"


def test_an_assistant_gets_short_answers_whose_quotes_open(demo, cli):
    async def talk():
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "whytree", "mcp"], env=dict(os.environ)
        )
        async with Client(server) as client:

            async def ask(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                (text,) = (each.text for each in result.content)
                assert len(text) < 2500
                return text if result.is_error else json.loads(text)

            tools = (await client.list_tools()).tools
            assert all(each.annotations.read_only_hint and each.description for each in tools)
            answers = {
                "search": await ask("search", text="imaginary harb"),
                "explain": await ask("explain", user="diner-001", item=HARBOUR),
                "recommend": await ask("recommend", user="diner-001", top=3),
                "find": await ask("find", wishes="good oysters", top=3),
                "compare": await ask("compare", item=HARBOUR, other="pretend-harbour"),
                "report": await ask("report", item=HARBOUR),
                "reviews": await ask("reviews", item=HARBOUR, concept="seafood", side="praise"),
            }
            assert set(answers) == {each.name for each in tools}
            (quote,) = answers["explain"]["reasons"][0]["quotes"]
            assert quote["text"] in (await ask("reviews", review=quote["review"]))["reviews"][0]["text"]
            assert "There is no item 'nowhere'" in await ask("explain", item="nowhere")
            assert "top" in await ask("find", wishes="wine", top=10**6)
            return answers

    answers = asyncio.run(talk())
    full = cli("explain", "--user", "diner-001", "--item", HARBOUR, "--json").object
    counts = {each["name"]: each["praised"] for each in full["features"]}
    assert {each["concept"]: each["praised"] for each in answers["explain"]["reasons"]} == counts
    assert answers["reviews"]["total"] == counts["seafood"] and answers["search"]["found"][0]["id"] == HARBOUR
    assert len(answers["recommend"]["items"]) == 3 and answers["find"]["items"][0]["wishes"][0]["met"]
    assert answers["compare"]["concepts"] and answers["report"]["concepts"][0]["quotes"][0]["review"]
