package io.github.mssqlcdc.replica.jdbc;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.support.KnownCause;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.util.ObjectHelper;
import org.jspecify.annotations.Nullable;

/**
 * Statements on the transaction's connection. A parameter that is a String array goes as an array of text.
 *
 * @param subject what they are for, for errors
 */
record Sql(Connection connection, Dialect dialect, String subject, Explainer explainer) {
    /** The SQL states of errors about the connection, rights, definitions, resources and conflicts. Any other may quote a value. */
    private static final Pattern HARMLESS_STATE = Pattern.compile("(08|0A|25|28|2B|3D|3F|40|42|53|54|55|57).*");

    /** The same of DuckDB, which has no states. */
    private static final Pattern HARMLESS_KIND =
            Pattern.compile("(Binder|Catalog|Dependency|IO|Permission|Out of Memory) Error");

    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Knows the cause and the remedy of some failures of a statement. */
    interface Explainer {
        /** Null for another failure. */
        @Nullable
        SetupException explain(SQLException failure);
    }

    Sql(Connection connection, Dialect dialect, String subject) {
        this(connection, dialect, subject, failure -> null);
    }

    Sql explaining(Explainer other) {
        return new Sql(connection, dialect, subject, other);
    }

    Sql about(String otherSubject) {
        return new Sql(connection, dialect, otherSubject);
    }

    /** As a statement names it. */
    String table(TableName table) {
        return dialect.table(table);
    }

    /** A table of the replica's bookkeeping, as a statement names it. */
    String own(String table) {
        return table(new TableName(BookkeepingSchema.NAME, table));
    }

    static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    int update(String statement, @Nullable Object... parameters) {
        try (PreparedStatement prepared = prepare(statement, parameters)) {
            return prepared.executeUpdate();
        } catch (SQLException e) {
            throw failed(e);
        }
    }

    /** For a statement that holds a user's own SQL, in which a question mark or a brace is no placeholder. */
    void execute(String statement) {
        try (Statement plain = connection.createStatement()) {
            plain.setEscapeProcessing(false);
            plain.execute(statement);
        } catch (SQLException e) {
            throw failed(e);
        }
    }

    <T> List<T> list(String query, RowReader<T> reader, @Nullable Object... parameters) {
        try (PreparedStatement prepared = prepare(query, parameters);
                ResultSet results = prepared.executeQuery()) {
            List<T> rows = new ArrayList<>();
            while (results.next()) {
                rows.add(reader.read(results));
            }
            return rows;
        } catch (SQLException e) {
            throw failed(e);
        }
    }

    List<String> texts(String query, @Nullable Object... parameters) {
        return list(query, row -> row.getString(1), parameters);
    }

    boolean exists(String query, @Nullable Object... parameters) {
        return !list(query + " LIMIT 1", row -> true, parameters).isEmpty();
    }

    private PreparedStatement prepare(String statement, @Nullable Object[] parameters) throws SQLException {
        PreparedStatement prepared = connection.prepareStatement(statement);
        for (int i = 0; i < parameters.length; i++) {
            prepared.setObject(
                    i + 1,
                    parameters[i] instanceof String[] texts ? connection.createArrayOf("text", texts) : parameters[i]);
        }
        return prepared;
    }

    private RuntimeException failed(SQLException failure) {
        SetupException explained = explainer.explain(failure);
        return explained == null ? withoutValues(subject, failure) : explained;
    }

    /** Has no cause, and only as much of the database's message as cannot hold a value or a URL. */
    static RuntimeException withoutValues(String subject, Exception failure) {
        SQLException cause = ObjectHelper.getException(SQLException.class, failure);
        String said = cause == null
                ? failure.getClass().getName()
                : String.valueOf(cause.getMessage()).split("\\R|jdbc:", 2)[0];
        String state = cause == null ? null : cause.getSQLState();
        String kind = said.split(":", 2)[0];
        String reason;
        Optional<String> known = KnownCause.of(failure);
        if (known.isPresent()) {
            reason = known.get();
        } else if (state != null) {
            reason = "SQLSTATE " + state
                    + (HARMLESS_STATE.matcher(state).matches()
                            ? ", " + said
                            : constraintIn(said) + ". The database's log has the full error");
        } else {
            reason = cause == null || HARMLESS_KIND.matcher(kind).matches()
                    ? said
                    : kind.matches("[\\w ]+ Error") ? kind : cause.getClass().getName();
        }
        return new UnavailableException("Cannot write " + subject + " to the replica: " + reason + ".");
    }

    private static String constraintIn(String message) {
        Matcher named = Pattern.compile("(?:null value in column|violates check constraint) \"[^\"]+\"")
                .matcher(message);
        return named.find() ? ", " + named.group() : "";
    }
}
