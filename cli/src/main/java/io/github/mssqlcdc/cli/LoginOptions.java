package io.github.mssqlcdc.cli;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.cli.address.Login;
import io.github.mssqlcdc.cli.address.SqlServerAddress;
import org.jspecify.annotations.Nullable;

/** The places that a database's login can come from: its address, a flag, an environment variable and the keyboard. */
record LoginOptions(String addressFlag, String userFlag, String variable) {
    static final LoginOptions SOURCE = new LoginOptions("--url", "--user", "MSSQL_PASSWORD");
    static final LoginOptions TARGET = new LoginOptions("--to", "--to-user", "REPLICA_PASSWORD");

    /** Asks for nothing. */
    Login combine(Login inAddress, @Nullable String user, Terminal terminal) {
        Login separate = new Login(user, terminal.environment().get(variable));
        Login login = inAddress.completedBy(separate, addressFlag, userFlag);
        if (separate.password() != null && !separate.password().equals(login.password())) {
            terminal.tell(addressFlag + " and " + variable + " hold different passwords. The password in " + addressFlag
                    + " is used.");
        }
        return login;
    }

    /** Asks for the password of a user who needs one and has none. */
    Login forSqlServer(SqlServerAddress address, @Nullable String user, Terminal terminal) {
        Login login = combine(address.login(), user, terminal);
        return user != null || address.needsPassword() ? withPassword(login, terminal) : login;
    }

    /** Asks for the password of a user who has none. */
    Login withPassword(Login login, Terminal terminal) {
        if (login.user() == null || login.password() != null) {
            return login;
        }
        String password = terminal.password(variable, login.user());
        if (password == null) {
            throw new SetupException(
                    "Set " + variable + ", because there is no terminal on which to ask for the password.");
        }
        return new Login(login.user(), password);
    }
}
