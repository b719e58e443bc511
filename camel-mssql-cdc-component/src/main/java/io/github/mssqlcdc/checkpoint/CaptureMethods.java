package io.github.mssqlcdc.checkpoint;

import io.github.mssqlcdc.change.Position;
import java.util.List;

/** What the stored format needs to know of the methods of capture. */
public interface CaptureMethods {
    /** Their names. A repository with little room stores a name's index, so a new one goes at the end. */
    List<String> names();

    /** Reads a stored position. Throws {@code IllegalArgumentException} if the method or the text is not known. */
    Position parse(String method, String text);
}
