package org.jmca.io.nio;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;

/** Gives a failure of the file system its error class. */
final class Failures {
  private Failures() {}

  /** {@code action} completes "cannot". */
  static MpiError of(String action, IOException failure) {
    String reason =
        switch (failure) {
          case NoSuchFileException _ -> "No such file or directory";
          case AccessDeniedException _ -> "Permission denied";
          case FileAlreadyExistsException _ -> "File exists";
          case ClosedChannelException _ -> "io/nio has been stopped";
          case FileSystemException named -> String.valueOf(named.getReason());
          default -> String.valueOf(failure.getMessage());
        };
    return new MpiError(classOf(reason), "cannot " + action + ": " + reason, failure);
  }

  // The JDK passes on the text of errno, and not its number.
  private static ErrorClass classOf(String reason) {
    if (reason.startsWith("Too many levels of symbolic links")) {
      return ErrorClass.BAD_FILE;
    }
    return switch (reason) {
      case "No such file or directory" -> ErrorClass.NO_SUCH_FILE;
      case "Permission denied", "Operation not permitted" -> ErrorClass.ACCESS;
      case "File exists" -> ErrorClass.FILE_EXISTS;
      case "No space left on device" -> ErrorClass.NO_SPACE;
      case "Disk quota exceeded", "Disc quota exceeded", "Quota exceeded" -> ErrorClass.QUOTA;
      case "Read-only file system" -> ErrorClass.READ_ONLY;
      case "Text file busy", "Device or resource busy" -> ErrorClass.FILE_IN_USE;
      case "Is a directory", "Not a directory", "File name too long" -> ErrorClass.BAD_FILE;
      default -> ErrorClass.IO;
    };
  }
}
