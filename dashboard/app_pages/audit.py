import streamlit as st

from core.clinic.audit import AuditFilter, actors, read_log
from core.clinic.schema import AuditEntry, Patient
from core.clinic.vocabulary import Action
from dashboard.components.table import Cell, Row, table
from dashboard.navigation import Page, from_address, link
from dashboard.views.access import administrators_page, note_opening
from dashboard.views.headers import patient_page
from dashboard.views.text import day_text

PAGE_SIZE = 50


def row(entry: AuditEntry, patient: Patient | None) -> Row:
    at = entry.at.astimezone()
    whose = Cell(f"Erased patient {entry.patient_id[:6]}" if entry.patient_id else "", tone="quiet")
    cells = [
        Cell(f"{day_text(at)}, {at:%H:%M:%S}".replace(" ", "\u00a0")),
        Cell(entry.actor),
        Cell(f"{entry.action.capitalize()} {entry.subject}"),
        Cell(f"{patient.name} ({patient.record_number})") if patient else whose,
    ]
    return Row(cells)


def turn_to(offset: int) -> None:
    st.session_state.audit_page = (wanted, offset)


clinic = administrators_page("audit log")
if patient_id := from_address("patient"):
    patient_page()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("Audit log of this patient", anchor=False)
        link(Page.AUDIT, "The whole log", ":material/list:")
else:
    st.title("Audit log", anchor=False)
    note_opening("audit log")

who, what, when = st.columns(3)
wanted = AuditFilter(
    who.selectbox("Who", actors(clinic), None, placeholder="Anyone"),
    what.selectbox("Action", [*Action], None, str.capitalize, placeholder="Any"),
    patient_id or None,
    when.date_input("Up to", None, format="YYYY-MM-DD"),
)
turned_with, offset = st.session_state.get("audit_page", (wanted, 0))
offset *= turned_with == wanted
entries = read_log(clinic, wanted, limit=PAGE_SIZE + 1, offset=offset)
if entries:
    rows = [row(*each) for each in entries[:PAGE_SIZE]]
    table("audit", "Audit log", ["When", "Who", "What", "Patient"], rows)
else:
    st.info("No entry matches. Clear a filter.")
has_older = len(entries) > PAGE_SIZE
if offset or has_older:
    with st.container(horizontal=True):
        st.button("Newer", disabled=not offset, on_click=turn_to, args=[offset - PAGE_SIZE])
        st.button("Older", disabled=not has_older, on_click=turn_to, args=[offset + PAGE_SIZE])
named = "" if clinic.signed_in else " \u201cWho\u201d is the clinician named in Settings."
st.caption(
    f"Newest first, by the server's clock. Entries can't be changed or removed.{named} "
    "For one patient's entries, open their details."
)
