import networkx
from whytree_client import Client, Graph

from tests.cafe import REVIEWS, TAXONOMY


def test_an_export_is_the_graph_for_networkx_and_pyg(workspace, cli, write, tmp_path, api_url):
    cli("load", write(REVIEWS), "--taxonomy", write(TAXONOMY, "kinds.tsv")).check()
    cli("train").check()
    rows = {each["file"]: each["rows"] for each in cli("export", tmp_path / "out", "--json").objects}
    assert (rows["nodes/Review.parquet"], rows["links/User-WROTE-Review.parquet"]) == (5, 5)
    assert "not an empty folder" in cli("export", tmp_path / "out").error
    with Client(api_url, trust_env=False) as client:
        served, graph = client.graph(), Graph.read(tmp_path / "out")
    assert served.links.keys() == graph.links.keys() and served.nodes["Review"].equals(graph.nodes["Review"])

    tree = graph.only(["IS_A"]).to_networkx()
    assert networkx.is_tree(tree) and list(tree[("Concept", "crab")]) == [("Concept", "seafood")]
    data = graph.to_hetero_data()
    cares = data["User", "CARES_ABOUT", "Concept"]
    ends = zip(*cares.edge_index.tolist(), cares.mentions.tolist(), strict=True)
    counted = {(data["User"].key[user], data["Concept"].key[concept]): n for user, concept, n in ends}
    assert data.validate() and counted["ann", "seafood"] == 2 and data["Concept"].x.shape[1] == 384
