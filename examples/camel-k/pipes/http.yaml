apiVersion: camel.apache.org/v1
kind: Pipe
metadata:
  name: shop-to-http
spec:
  source:
    ref:
      apiVersion: camel.apache.org/v1
      kind: Kamelet
      name: mssql-cdc-source
    # The Kamelet reads env:NAME itself, so a value may hold anything. Without RAW, some Camels would encode it.
    properties:
      serverName: RAW(env:SHOP_HOST)
      serverPort: RAW(env:SHOP_PORT)
      databaseName: RAW(env:SHOP_DATABASE)
      tables: RAW(env:SHOP_TABLES)
      encrypt: RAW(env:SHOP_ENCRYPT)
      username: RAW(env:SHOP_USERNAME)
      password: RAW(env:SHOP_PASSWORD)
      checkpointName: shop-to-http
  sink:
    ref:
      apiVersion: camel.apache.org/v1
      kind: Kamelet
      name: mssql-cdc-http-sink
    properties:
      url: RAW(env:RECEIVER_URL)
      accessToken: RAW(env:RECEIVER_TOKEN)
      # The error handler takes every failure, so let the sink sit out an outage of about a day.
      retries: 3000
  errorHandler:
    sink:
      endpoint:
        ref:
          apiVersion: camel.apache.org/v1
          kind: Kamelet
          name: mssql-cdc-file-sink
        properties:
          directory: RAW({{env:DATA_DIR:/data}}/dead-letters)
  integration:
    # Where the operator finds the jar that the Kamelets name.
    repositories:
      - https://maven.example.com/snapshots@id=mssql-cdc@snapshots
    traits:
      # Two pods would take the checkpoint from each other.
      deployment:
        strategy: Recreate
      mount:
        volumes:
          - shop-to-http:/data
    template:
      spec:
        containers:
          - name: integration
            envFrom:
              - secretRef:
                  name: shop-cdc
