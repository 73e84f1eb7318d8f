"""A few reviews whose counts can be checked by eye."""

from graph.transfer import read_nodes

REVIEWS = """user,item,rating,time,text
ann,cafe,5,2024-01-01,The shrimp was delicious. The waiter was friendly.
bob,cafe,4,2024-01-02,The crab was excellent but the coffee was terrible.
cat,cafe,3,2024-01-03,The coffee was awful. The shrimp was superb.
ann,bar,2,2024-01-04,The wine was terrible. The crab was good.
dan,bar,4,2024-01-05,The beer was great.
"""
TAXONOMY = "shrimp\tseafood\ncrab\tseafood\ncoffee\tdrinks\nwine\tdrinks\nbeer\tdrinks\nwaiter\tservice\n"


def parents(cli):
    return {concept["id"]: concept["parent"] for concept in cli("tree", "--json").objects}


def count(workspace, label):
    return workspace.graph.read(f"MATCH (node:{label}) RETURN count(node)")[0][0]


def lasting(properties):
    return sorted(
        (key, value)
        for key, value in properties.items()
        if key not in ("revision", "stale", "as_of", "loaded")
    )


def whole_graph(workspace):
    return sorted(
        repr(
            (
                labels,
                lasting(properties),
                sorted(repr((*link[:3], lasting(link[3]))) for link in links),
            )
        )
        for labels, properties, links in read_nodes(workspace.graph)
    )
