package io.github.mssqlcdc;

import java.util.Map;
import org.apache.camel.spi.annotations.DevConsole;
import org.apache.camel.support.console.AbstractDevConsole;
import org.apache.camel.util.json.JsonObject;

/** Shows the consumers in Camel's developer console. */
@DevConsole(
        name = "mssql-cdc",
        displayName = "SQL Server CDC",
        description = "Status, position, lag and tables of the mssql-cdc consumers")
public final class MssqlCdcConsole extends AbstractDevConsole {
    /** For Camel, which finds it by itself. */
    public MssqlCdcConsole() {
        super("camel", "mssql-cdc", "SQL Server CDC", "Status, position, lag and tables of the mssql-cdc consumers");
    }

    @Override
    protected String doCallText(Map<String, Object> options) {
        StringBuilder text = new StringBuilder();
        Control.all(getCamelContext()).forEach((route, control) -> {
            text.append("\nRoute ").append(route).append('\n');
            control.describe().forEach((name, value) -> text.append("    " + name + ": " + value + "\n"));
        });
        return text.toString();
    }

    @Override
    protected JsonObject doCallJson(Map<String, Object> options) {
        JsonObject routes = new JsonObject();
        Control.all(getCamelContext()).forEach((route, control) -> routes.put(route, control.describe()));
        return new JsonObject(Map.of("routes", routes));
    }
}
