# A GitHub Actions workflow that checks each commit's shaders, ships them stripped, and keeps their debug info in a bucket.
# It expects spirv-debuginfo in your package.json, a script that compiles to build/shaders/, and credentials for the bucket.
name: shaders
on: push
permissions:
  actions: read
  contents: read
  security-events: write
jobs:
  shaders:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - run: ./compile-shaders.sh
      - run: npx spirv-debuginfo check build/shaders/ --format sarif > check.sarif
      - if: always() && hashFiles('check.sarif') != ''
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: check.sarif
      - run: npx spirv-debuginfo strip build/shaders/ -o shipped/ --store symbols/ --build "$GITHUB_SHA"
      - run: npx spirv-debuginfo size shipped/ --max bytes=4MiB
      # Copying a store into the bucket merges it with those of earlier commits and other jobs.
      - run: aws s3 cp --recursive symbols/ "s3://$BUCKET/symbols/"
        env:
          BUCKET: ${{ vars.SYMBOLS_BUCKET }}
      - uses: actions/upload-artifact@v4
        with:
          name: shaders
          path: shipped/
