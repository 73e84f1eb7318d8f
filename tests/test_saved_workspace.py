from tests.cafe import REVIEWS, TAXONOMY, whole_graph
from tests.saved_workspace import SavedWorkspace


def test_whatever_a_test_changes_is_put_back(workspace, cli, write, tmp_path):
    cli("load", write(REVIEWS), "--taxonomy", write(TAXONOMY, "tree.tsv")).check()
    cli("train").check()
    saved, before = SavedWorkspace(workspace, tmp_path), (whole_graph(workspace), cli("models", "--json"))
    cli("delete", "user", "--user", "ann").check()
    cli("train", "--seed", 1).check()
    workspace.graph.write("MATCH (:Term {id: 'beer'})<-[said:MENTIONS]-() SET said.polarity = -1")
    workspace.graph.write("MATCH (item:Item {id: 'bar'}) SET item:Closed CREATE (:Note)-[:ON]->(item)")
    saved.put_back()
    assert (whole_graph(workspace), cli("models", "--json")) == before
    assert not workspace.graph.read("MATCH (note:Note) RETURN note")
