import pytest

from core.cohorts.spec import parse_spec
from core.errors import InputError


def test_a_spec_survives_being_written_out():
    spec = parse_spec(
        'site = ""\n[outcomes."a b"]\nevent = "x"\nevent_values = [2, "Dead"]\n'
        '[columns."T \\"stage\\""]\nlabels = { 1 = "T1" }\nzero_is_missing = false'
    )
    assert spec.outcomes["a b"].event_values == ("2", "Dead")
    assert parse_spec(spec.to_toml()) == spec


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id = ", "not valid TOML"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ('sight = "x"', "unknown key, sight. Use one of: id, site"),
        (
            '[outcomes.x]\nevent = "e"\nhorizon = 2',
            "outcomes.x.horizon. Use one of: .*horizon_days",
        ),
        ('[outcomes.x]\nevent = "e"\nunit = "fortnights"', "outcomes.x.unit .* 'months'"),
        ('[outcomes.x]\nevent = "e"\nhorizon_days = -1', "greater than 0"),
        ('[outcomes.x]\ntime = "t"', "name an event column"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_spec_names_the_key_and_the_remedy(text, message):
    with pytest.raises(InputError, match=message):
        parse_spec(text)
