"""A hospital's own skill file, in its language data."""

from tests.support.new_skill import blocks
from tests.support.stack import Stack


def test_a_skill_file_with_no_service_fails_the_check_and_the_routers_start(stack, tmp_path):
    skills = tmp_path / "words/router/skills"
    skills.mkdir(parents=True)
    (skills / "parking.toml").write_text(blocks("toml")[0], "utf-8")
    config = tmp_path / "frontdesk.toml"
    config.write_text(
        f'[tenants.demo]\nlanguage_data = "{tmp_path / "words"}"\n'
        'partners.local.key_envs = ["FRONTDESK_PARTNER_KEY"]'
    )
    beside = Stack(stack.home, env={"FRONTDESK_CONFIG": str(config), "FRONTDESK_PORT": "0"})

    for command in (["check"], ["run", "agent-router"]):
        result = beside.cli(*command, check=False)
        assert result.returncode == 1
        assert "parking.toml: no service takes this skill's turns" in result.stdout + result.stderr
