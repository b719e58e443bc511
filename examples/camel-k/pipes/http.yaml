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
    # The Kamelet reads env:NAME itself, so a value may hold anything.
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
          directory: /data/dead-letters
  # Two pods would take the checkpoint from each other, so there is one, also during an update.
  replicas: 1
  traits:
    deployment:
      strategy: Recreate
    environment:
      vars:
        - SHOP_HOST=secret:shop-cdc/SHOP_HOST
        - SHOP_PORT=secret:shop-cdc/SHOP_PORT
        - SHOP_DATABASE=secret:shop-cdc/SHOP_DATABASE
        - SHOP_TABLES=secret:shop-cdc/SHOP_TABLES
        - SHOP_ENCRYPT=secret:shop-cdc/SHOP_ENCRYPT
        - SHOP_USERNAME=secret:shop-cdc/SHOP_USERNAME
        - SHOP_PASSWORD=secret:shop-cdc/SHOP_PASSWORD
        - RECEIVER_URL=secret:shop-cdc/RECEIVER_URL
        - RECEIVER_TOKEN=secret:shop-cdc/RECEIVER_TOKEN
    mount:
      volumes:
        - shop-to-http:/data
