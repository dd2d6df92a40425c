"""Random sequences of acts among an admin, two members and a viewer, held against a model after each act."""

import random
from collections import Counter

import pytest

from ibex_dse.service.accounts import users
from ibex_dse.service.visibility import catalog_for
from tests.service.sharing_model import ADMIN, Lab

USERS = ("ada", "mo", "other", "vi")
NAMES = ("main", "chacha")
KINDS = ("upload", "upload", "technology")
ACTS = Counter(add=5, share=5, run=6, share_study=3, withdraw=2, delete=2, export=2, take_in=2, rename=2)


def meanings(service, lab):
    """For each user and bare name, the version that their catalog has for it."""
    found = {}
    for user in USERS:
        shelf = catalog_for(service, users.caller_named(service.database, user)).shelf
        for kind in set(KINDS):
            for name in NAMES:
                held = shelf.meant(kind, name)
                found[user, kind, name] = held and next(
                    each for each in lab.alive(kind, held.owner, name) if each.version == held.version
                )
    return found


def act(lab, choose, meant, relied_on):
    """Returns who acted, and what they did."""
    what = choose(list(ACTS.elements()))
    user, kind, name, whole = (
        choose(USERS[:3] * 4 + USERS),
        choose(KINDS),
        choose(NAMES),
        choose([True, False]),
    )
    if what == "add" or not lab.alive():
        if lab.add(user, kind, name, choose(range(6))):
            relied_on[user, kind, name] = user
        return user, "add"
    held = choose(lab.alive())
    if what in ("share", "withdraw", "delete", "rename"):
        user = choose([held.owner] * 4 + list(USERS))
        old = held.name
        if what == "rename":
            lab.rename(user, held, name)
        else:
            getattr(lab, what)(user, held, whole)
        is_given_up = all(each.pinned_only for each in lab.alive(held.kind, held.owner, old))
        if (
            is_given_up
            and user in (ADMIN, held.owner)
            and relied_on.get((user, held.kind, old)) == held.owner
        ):
            del relied_on[user, held.kind, old]
    elif what == "run" and whole:
        lab.run(user, held.kind, held.exact, held if held.seen_by(user) else None)
    elif what == "run":
        if lab.run(user, kind, name, meant[user, kind, name]):
            relied_on[user, kind, name] = meant[user, kind, name].owner
    elif what == "take_in" and lab.archives:
        lab.import_archive(user, choose(lab.archives))
    elif what in ("share_study", "export") and lab.studies:
        study = choose(lab.studies)
        getattr(lab, what)(choose([study.owner] * 3 + list(USERS)), study)
    return user, what


def check_names(lab, actor, what, before, after, relied_on):
    for key, now in after.items():
        user, kind, name = key
        own = [each for each in lab.alive(kind, user, name) if not each.pinned_only]
        shared = {
            each.owner: each for each in lab.alive(kind, None, name) if each.shared and not each.pinned_only
        }
        if own:
            assert now is own[-1]
            relied_on[key] = user
        elif key in relied_on:
            assert now is shared.get(relied_on[key])
        else:
            assert now is (next(iter(shared.values())) if len(shared) == 1 else None)
        if before[key] and now and user != actor:
            assert now.owner == before[key].owner
            assert now is before[key] or actor in (now.owner, ADMIN)
        if before[key] and what == "take_in":
            assert now is before[key]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_nobody_reads_what_was_not_shared_and_no_name_changes_by_anothers_act(
    service, client_of, worker, seed, exhaustive
):
    if seed and not exhaustive:
        pytest.skip("each database has one sequence of its own, and a second with --exhaustive")
    choose = random.Random(f"{seed} {service.settings.database_url is None}").choice
    lab, relied_on = Lab({user: client_of(user) for user in USERS}), {}
    before = meanings(service, lab)
    for step in range(300 if exhaustive else 70):
        worker.beat()
        actor, what = act(lab, choose, before, relied_on)
        after = meanings(service, lab)
        check_names(lab, actor, what, before, after, relied_on)
        lab.check_what_is_read(USERS[1 + step % 3], latest=0 if step % 20 == 19 else 2)
        before = after
    for user in USERS:
        lab.check_what_is_read(user)
    assert len(lab.studies) > 3
