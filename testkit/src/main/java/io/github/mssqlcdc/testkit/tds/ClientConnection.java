package io.github.mssqlcdc.testkit.tds;

import io.github.mssqlcdc.testkit.engine.Database;
import io.github.mssqlcdc.testkit.engine.Session;
import io.github.mssqlcdc.testkit.error.SqlError;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One client's socket, from the login to the end of its session. */
final class ClientConnection {
    private static final System.Logger LOG = System.getLogger(ClientConnection.class.getName());

    private final Socket socket;
    private final Host host;
    private final Faults faults;
    private final Network network;
    private long busyUntil = System.nanoTime();
    private volatile @Nullable Session session;
    private volatile boolean stalled;

    ClientConnection(Socket socket, Host host, Faults faults, Network network) {
        this.network = network;
        this.socket = socket;
        this.host = host;
        this.faults = faults;
    }

    void serve() {
        try (socket) {
            socket.setTcpNoDelay(true);
            DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
            PacketWriter out = new PacketWriter(this::send);
            Conversation conversation = logIn(in, out);
            while (conversation != null) {
                Message request = Message.read(in);
                network.awaitRoundTrip();
                if (!stalled) {
                    conversation.answer(request);
                }
            }
        } catch (IOException | UncheckedIOException e) {
            LOG.log(System.Logger.Level.DEBUG, "A connection ended", e);
        } finally {
            endSession();
        }
    }

    void stall() {
        stalled = true;
    }

    boolean inTransaction() {
        Session current = session;
        return current != null && current.inTransaction();
    }

    void disconnect() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void endSession() {
        Session current = session;
        if (current != null) {
            current.close();
        }
    }

    private @Nullable Conversation logIn(DataInputStream in, PacketWriter out) throws IOException {
        expect(Message.PRELOGIN, in);
        Reply.toPrelogin(out);
        Login login = Login.read(expect(Message.LOGIN, in));
        Reply reply = Reply.toBatch(out);
        try {
            Database database = host.admit(login.user(), login.password(), login.database());
            Session opened = new Session(database, login.user());
            session = opened;
            reply.loggedIn(database.name(), login.packetSize());
            reply.end();
            out.setPacketSize(login.packetSize());
            return new Conversation(opened, login.application(), host, faults, out);
        } catch (SqlError refusal) {
            reply.error(refusal);
            reply.end();
            return null;
        }
    }

    private static Message expect(int type, DataInputStream in) throws IOException {
        Message message = Message.read(in);
        if (message.type() != type) {
            throw new IOException("Expected a TDS message of type " + type + ", not " + message.type());
        }
        return message;
    }

    private void send(ByteBuffer packet) {
        busyUntil = network.awaitTurn(busyUntil, packet.limit());
        try {
            if (!stalled) {
                socket.getOutputStream().write(packet.array(), packet.arrayOffset(), packet.limit());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
