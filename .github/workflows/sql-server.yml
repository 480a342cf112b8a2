# The acceptance suite on SQL Server 2022, which Testcontainers starts with Agent.
name: SQL Server

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  acceptance:
    name: SQL Server to ${{ matrix.warehouse }}
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        include:
          - warehouse: SQL Server
            only: ""
          - warehouse: PostgreSQL
            only: source
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - run: mvn --batch-mode --no-transfer-progress -Pserver test -Dtidemark.server.only="$ONLY"
        # Less than the job's limit, so that the reports are still uploaded.
        timeout-minutes: 170
        env:
          ONLY: ${{ matrix.only }}
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: Reports, SQL Server to ${{ matrix.warehouse }}
          path: target/surefire-reports
