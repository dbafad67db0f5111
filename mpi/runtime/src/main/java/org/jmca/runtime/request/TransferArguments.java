package org.jmca.runtime.request;

import org.jmca.spi.Communicator;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.Arrival;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jmca.spi.pml.SendRequest.Mode;

/**
 * The arguments of a non-blocking or persistent transfer, whose buffer has been checked. Each start
 * makes a new request, so one that a program holds is never reused.
 *
 * @param rank the destination or the source
 */
public record TransferArguments(
    Communicator comm, int rank, int tag, Object base, long offset, long count, TypeMap type) {

  public SendRequest send(Messages messages, Mode mode) {
    return messages.startSend(comm, rank, tag, base, offset, count * type.size(), type, mode);
  }

  /** The request is complete at once, as the message has been copied. */
  public SendRequest sendBuffered(BufferedSends buffered) {
    MpiError error = buffered.send(comm, rank, tag, base, offset, count, type);
    SendRequest request = prepareSend(Mode.STANDARD);
    if (error != null) {
      request.spoil(error);
    }
    request.complete();
    return request;
  }

  public ReceiveRequest receive(Messages messages) {
    ReceiveRequest request = prepareReceive();
    request.outlastFailures(true);
    messages.start(request);
    return request;
  }

  /** Receives the message that a matched probe has taken. */
  public ReceiveRequest receive(Messages messages, Arrival message) {
    ReceiveRequest request = prepareReceive();
    messages.start(request, message);
    return request;
  }

  private SendRequest prepareSend(Mode mode) {
    SendRequest request = new SendRequest();
    request.prepare(comm, rank, tag, base, offset, count * type.size(), type, mode);
    return request;
  }

  public ReceiveRequest prepareReceive() {
    ReceiveRequest request = new ReceiveRequest();
    request.prepare(comm, rank, tag, base, offset, count * type.size(), type);
    return request;
  }
}
