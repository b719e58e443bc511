package io.github.mssqlcdc.kamelets;

import io.github.mssqlcdc.replica.ReplicaConfiguration;

/** The replica's options, set one by one, so that no name passes through a URI. */
public final class ReplicaSettings extends ReplicaConfiguration {
    /** Reads the properties of the same names. */
    public ReplicaSettings(KameletProperties properties) {
        Options options = properties.read();
        setHistory(options.flag("history"));
        setSoftDelete(options.flag("softDelete"));
        setSchema(options.optional("schema"));
        setDatabaseColumn(options.optional("databaseColumn"));
    }
}
