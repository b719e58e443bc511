package io.github.mssqlcdc.demo;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;

/** Stands in for sqlcmd and psql, on the servers of {@link TutorialShop}. A line that holds only GO ends a batch. */
public final class SqlClient {
    private SqlClient() {}

    /** Takes "sql" or "psql", and then the SQL. Without that second argument, the SQL is the standard input. */
    public static void main(String[] args) throws IOException {
        String url = System.getenv("DEMO_" + args[0].toUpperCase(Locale.ROOT) + "_URL");
        if (url == null) {
            System.err.println("Start ./demo shop in another terminal. Then run this here: source shop.env");
            System.exit(2);
        }
        String script = args.length > 1 ? args[1] : new String(System.in.readAllBytes(), StandardCharsets.UTF_8);
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            for (String batch : script.split("(?im)^\\h*GO\\h*$", -1)) {
                run(statement, batch);
            }
        } catch (SQLException e) {
            System.err.println(e.getMessage());
            if (Objects.toString(e.getSQLState()).startsWith("08")) {
                System.err.println("Is ./demo shop running? After each of its starts, run this here: source shop.env");
            }
            System.exit(1);
        }
    }

    private static void run(Statement statement, String batch) throws SQLException {
        for (boolean isQuery = statement.execute(batch);
                isQuery || statement.getUpdateCount() >= 0;
                isQuery = statement.getMoreResults()) {
            if (isQuery) {
                print(statement.getResultSet());
            } else if (statement.getUpdateCount() > 0) {
                System.out.println("Rows affected: " + statement.getUpdateCount());
            }
        }
    }

    private static void print(ResultSet rows) throws SQLException {
        int columns = rows.getMetaData().getColumnCount();
        StringJoiner heading = new StringJoiner(" | ");
        for (int i = 1; i <= columns; i++) {
            heading.add(rows.getMetaData().getColumnLabel(i));
        }
        System.out.println(heading);
        while (rows.next()) {
            StringJoiner row = new StringJoiner(" | ");
            for (int i = 1; i <= columns; i++) {
                row.add(Objects.requireNonNullElse(rows.getString(i), "NULL"));
            }
            System.out.println(row);
        }
    }
}
