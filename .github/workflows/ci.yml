name: Test and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-22.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v6
      - run: ./test
      - run: scripts/check_package.sh

  windows:
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: "3.12"
      - run: uv run --locked --all-extras pytest --quiet --numprocesses auto

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [linux, windows]
    runs-on: windows-latest
    timeout-minutes: 40
    environment: release
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: "3.12"
      - uses: azure/login@v2
        with:
          client-id: ${{ secrets.AZURE_CLIENT_ID }}
          tenant-id: ${{ secrets.AZURE_TENANT_ID }}
          allow-no-subscriptions: true
      - name: Get NSIS and the Trusted Signing client
        env:
          METADATA: ${{ vars.TRUSTED_SIGNING_METADATA }}
        run: |
          choco install nsis --yes --no-progress
          nuget install Microsoft.Trusted.Signing.Client -ExcludeVersion -OutputDirectory $env:RUNNER_TEMP
          Set-Content $env:RUNNER_TEMP/metadata.json $env:METADATA
      - name: Build the wheel and the signed installer
        env:
          LEDGERHAND_SIGN_AZURE_METADATA: ${{ runner.temp }}\metadata.json
          LEDGERHAND_SIGN_AZURE_DLIB: ${{ runner.temp }}\Microsoft.Trusted.Signing.Client\bin\x64\Azure.CodeSigning.Dlib.dll
        shell: bash
        run: |
          test "v$(uv version --short)" = "$GITHUB_REF_NAME"
          uv build --wheel
          uv run --locked installer/build.py
          build/app/Ledgerhand/ledgerhand-desktop.exe --self-test
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        shell: bash
        run: gh release create "$GITHUB_REF_NAME" --draft --notes-file CHANGELOG.md dist/*.whl dist/*-setup.exe
