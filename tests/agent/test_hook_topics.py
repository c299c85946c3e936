from support import write_tree
from support.topics import PLAN, SECOND, TOPIC, TOPIC_FILES


def test_a_researcher_is_not_blamed_for_a_plan_that_is_now_out_of_date(agent):
    write_tree(".", TOPIC_FILES)
    assert agent.write(f"{TOPIC}/03-more.md", TOPIC_FILES[SECOND]).said == (0, "", "")
    assert agent.stop().said == (0, "", "")


def test_the_synthesizer_is_told_what_its_plan_gets_wrong(agent):
    write_tree(".", TOPIC_FILES)
    assert "P3" in str(agent.edit(PLAN, "alone is enough", "alone is not enough").said)
