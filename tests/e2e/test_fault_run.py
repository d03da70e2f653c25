"""A short fault run, on a stack of its own."""

from chaos.report import describe
from chaos.run import Plan, run


async def test_two_replicas_tell_the_truth_through_overlapping_faults_and_a_lost_kafka(tmp_path):
    plan = Plan(seed=4, faults=5, turns=300, turns_a_second=15, brokers=1, soon=10)

    result = await run(tmp_path / "home", plan)

    assert not result.findings.violations, describe(result)
    [(_, burst)] = result.recoveries
    assert {fault.action for fault in burst} == {"wipe", "kill", "pause"}
