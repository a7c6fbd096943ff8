# An issue is opened, found again and closed.
version: 1
steps:
  - id: create
    server: tracker
    tool: create_issue
    args: { title: The kettle is cold }
    expect:
      - .json.key | startswith($project + "-")
    capture:
      issue: .json.key
  - id: read
    tool: get_issue
    args:
      key: ${{ $issue }}
    expect:
      - .json.title == "The kettle is cold"
      - .json.status == "open"
  - id: close
    tool: close_issue
    always: true
    args:
      key: ${{ $issue }}
    expect:
      - .json.status == "closed"
