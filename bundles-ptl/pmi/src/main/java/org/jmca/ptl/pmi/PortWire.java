package org.jmca.ptl.pmi;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;

/** A connection to the address in {@code PMI_PORT}. It needs no native access. */
record PortWire(Socket socket) implements Wire {
  private static final int CONNECT_MILLIS = 30_000;

  static Socket connect(String address) throws IOException {
    int colon = address.lastIndexOf(':');
    Socket socket = new Socket(Proxy.NO_PROXY);
    try {
      int port = Integer.parseInt(address.substring(colon + 1));
      String host = address.substring(0, Math.max(0, colon));
      socket.setTcpNoDelay(true);
      socket.connect(new InetSocketAddress(host, port), CONNECT_MILLIS);
      return socket;
    } catch (IOException | IllegalArgumentException e) {
      socket.close();
      throw new IOException("cannot reach PMI_PORT=" + address + ": " + e, e);
    }
  }

  @Override
  public void send(byte[] line) throws IOException {
    socket.getOutputStream().write(line);
  }

  @Override
  public boolean receive(ByteBuffer into, int patienceMillis) throws IOException {
    socket.setSoTimeout(patienceMillis);
    try {
      byte[] bytes = new byte[into.remaining()];
      int count = socket.getInputStream().read(bytes);
      if (count < 0) {
        throw new EOFException("the connection was closed");
      }
      into.put(bytes, 0, count);
      return true;
    } catch (SocketTimeoutException _) {
      return false;
    }
  }
}
