"""Logins, tokens, users and limits."""

from sqlalchemy import select, update

from ibex_dse.db.accounts import CredentialRecord, LoginAttemptRecord, UserRecord
from ibex_dse.service.queue.claims import Success
from tests.support.servers import PASSWORD
from tests.support.service import CYCLES, add_program, error, get, sizes, submit


def log_in(client, name="mo", password=PASSWORD):
    return client.post("/session", json={"name": name, "password": password})


def browser(client_of, name="mo"):
    client = client_of(None)
    client.headers["X-CSRF-Token"] = log_in(client, name).json()["csrf_token"]
    return client


def test_a_cookie_changes_nothing_without_the_csrf_token(client_of):
    client = client_of(None)
    assert get(client, "/session") == {"accounts": True, "user": None, "csrf_token": None}
    cookie = log_in(client, "MO").headers["Set-Cookie"].lower()
    assert "httponly" in cookie and "samesite=lax" in cookie
    assert error(client.post("/studies", json={"sweep": CYCLES}), 403)["field"] == "X-CSRF-Token"
    client.headers["X-CSRF-Token"] = get(client, "/session")["csrf_token"]
    assert get(client, submit(client))["owner"] == "mo"
    error(client.post("/studies", json={"sweep": CYCLES}, headers={"Origin": "http://else.example"}), 403)

    kept = dict(client.cookies)
    client.delete("/session")
    client.cookies.update(kept)
    error(client.get("/studies"), 401)


def test_no_secret_is_stored(client_of, service):
    token = client_of("mo").post("/tokens", json={"name": "cron"}).json()["token"]
    with service.database.read() as session:
        assert all(
            stored.startswith("$argon2id$") for stored in session.scalars(select(UserRecord.password_hash))
        )
        assert all(token[4:] not in stored for stored in session.scalars(select(CredentialRecord.digest)))
    assert token not in client_of("mo").get("/tokens").text


def test_a_token_works_until_it_is_revoked_or_expires(client_of, service):
    owner, script = browser(client_of), client_of(None)
    revoked, expiring = (owner.post("/tokens", json={"name": "t", "expires_in_days": 1}).json() for _ in "12")
    error(client_of("other").delete(f"/tokens/{revoked['id']}"), 404)
    for token in (revoked, expiring):
        assert script.get("/studies", headers={"Authorization": f"Bearer {token['token']}"}).is_success
    owner.delete(f"/tokens/{revoked['id']}")
    with service.database.write() as session:
        session.get(CredentialRecord, expiring["id"]).expires_at -= 2 * 24 * 3600
    for token in (revoked, expiring):
        error(script.get("/studies", headers={"Authorization": f"Bearer {token['token']}"}), 401)


def test_failed_logins_are_throttled_without_locking_the_owner_out(client_of, service):
    guesser = client_of(None, address="192.0.2.9")
    assert error(log_in(guesser, "nobody"), 401) == error(log_in(guesser, "mo", "wrong"), 401)
    assert [log_in(guesser, "mo", "wrong").status_code for _ in range(5)] == [401] * 4 + [429]
    assert 0 < int(log_in(guesser).headers["Retry-After"]) <= 900
    assert log_in(client_of(None)).is_success
    with service.database.write() as session:
        session.execute(update(LoginAttemptRecord).values(at=LoginAttemptRecord.at - 901))
    assert log_in(guesser).is_success


def test_disabling_and_resetting_end_sessions_and_tokens(client_of):
    admin, ways_in = client_of("ada"), (browser(client_of), client_of("mo"))
    admin.patch("/users/mo", json={"disabled": True})
    assert [client.get("/studies").status_code for client in ways_in] == [401, 401]
    error(log_in(client_of(None)), 401)
    admin.patch("/users/mo", json={"disabled": False, "password": "another long password"})
    assert [client.get("/studies").status_code for client in ways_in] == [401, 401]
    assert log_in(client_of(None), password="another long password").is_success


def test_changing_a_password_needs_the_old_one_and_ends_other_sessions(client_of):
    here, elsewhere = browser(client_of), browser(client_of)
    change = {"current_password": "wrong", "new_password": "another long password"}
    assert error(here.put("/session/password", json=change), 422)["field"] == "current_password"
    assert here.put("/session/password", json=change | {"current_password": PASSWORD}).is_success
    assert [client.get("/studies").status_code for client in (here, elsewhere)] == [200, 401]


def test_admins_add_users_and_the_last_admin_stays(client_of):
    admin = client_of("ada")
    assert error(admin.post("/users", json={"name": "new", "password": "short"}), 422)["field"] == "password"
    assert error(admin.post("/users", json={"name": "MO", "password": PASSWORD}), 409)["field"] == "name"
    for change in ({"role": "member"}, {"disabled": True}):
        assert "last admin" in error(admin.patch("/users/ada", json=change), 409)["message"]
    admin.post("/users", json={"name": "new", "password": PASSWORD, "role": "admin"})
    assert admin.patch("/users/ada", json={"role": "viewer"}).is_success
    error(admin.get("/users"), 403)


def test_enabling_an_account_revives_no_session_or_token(client_of):
    admin, token, browser = client_of("ada"), client_of("mo"), client_of(None)
    assert browser.post("/session", json={"name": "mo", "password": PASSWORD}).is_success
    assert admin.patch("/users/mo", json={"disabled": False}).is_success
    assert [each.get("/studies").status_code for each in (token, browser)] == [200, 200]
    for disabled in (True, False):
        admin.patch("/users/mo", json={"disabled": disabled})
    assert [each.get("/studies").status_code for each in (token, browser)] == [401, 401]


def test_a_limit_advises_only_what_can_help(client_of):
    admin, mo = client_of("ada"), client_of("mo")
    admin.patch("/users/mo", json={"max_queued_points": 2, "max_disk_bytes": 1000})

    def queue(*lengths):
        return mo.post("/studies", json={"sweep": CYCLES | {"workload": sizes(*lengths)}})

    def upload(name, size):
        return add_program(mo, name, "int main(void) { return 0; }".ljust(size))

    assert error(queue(1, 2, 3), 409)["message"].endswith(
        "Queue at most 2 at a time, or ask an admin for more."
    )
    assert queue(1).is_success
    assert "Wait, cancel a study" in error(queue(2, 3), 409)["message"]
    assert upload("first", 600).is_success
    assert error(upload("second", 600), 409)["message"].endswith(
        "Delete uploads (600 B), or ask an admin for more."
    )
    assert "Delete" not in error(upload("third", 2000), 409)["message"]


def test_the_limit_on_queued_points_holds_for_every_way_of_queueing(client_of):
    admin, mo = client_of("ada"), client_of("mo")
    admin.patch("/users/mo", json={"max_queued_points": 3})
    first = submit(mo, workload=sizes(1, 2))
    two_more = {"sweep": CYCLES | {"workload": sizes(3, 4)}}
    for path in ("/studies", f"{first}/sweeps", f"{first}/duplicate"):
        assert error(mo.post(path, json=two_more), 409)["code"] == "over_limit"
    mo.post(f"{first}/cancel")
    submit(mo, workload=sizes(3, 4))
    error(mo.post(f"{first}/retry"), 409)
    admin.patch("/users/mo", json={"max_queued_points": None})
    assert mo.post(f"{first}/retry").is_success


def test_the_limit_on_disk_stops_new_studies_until_one_is_deleted(client_of, worker):
    mo = client_of("mo")
    client_of("ada").patch("/users/mo", json={"max_disk_bytes": 2**20})
    study = submit(mo)
    worker.end(worker.claim("verilate"), Success("{}", "", 2**21, 1.0, cached=False))
    assert get(mo, "/session")["user"]["disk_bytes"] == 2**21
    assert "uses 2.0" in error(mo.post("/studies", json={"sweep": CYCLES}), 409)["message"]
    mo.delete(study)
    submit(mo)
