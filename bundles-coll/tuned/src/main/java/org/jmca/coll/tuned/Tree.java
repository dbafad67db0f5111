package org.jmca.coll.tuned;

import java.util.Arrays;
import org.jmca.spi.Communicator;

/** This rank's place in a tree. It is shaped anew for each call, which allocates nothing. */
final class Tree {
  private final int rank;
  private final int size;
  private int[] children = new int[4];
  private int childCount;
  private int parent;
  private int root;

  Tree(int rank, int size) {
    this.rank = rank;
    this.size = size;
  }

  /** {@code PROC_NULL} at the top. */
  int parent() {
    return parent;
  }

  int top() {
    return root;
  }

  int childCount() {
    return childCount;
  }

  /** Children come in the order in which their parts of a reduction are taken: nearest first. */
  int child(int index) {
    return children[index];
  }

  /** Everyone is a child of the top. From the last rank down, that is the order of ranks. */
  Tree flat(int top) {
    if (begin(top) > 0) {
      setParent(0);
    } else {
      for (int place = size - 1; place > 0; place--) {
        addChild(place);
      }
    }
    return this;
  }

  Tree binary(int top) {
    int place = begin(top);
    if (place > 0) {
      setParent((place - 1) / 2);
    }
    addChild(2L * place + 1);
    addChild(2L * place + 2);
    return this;
  }

  /** Two binary trees under the top: one of the odd places and one of the even. */
  Tree twins(int top) {
    int place = begin(top);
    if (place == 0) {
      addChild(1);
      addChild(2);
      return this;
    }
    int side = 2 - place % 2;
    int index = (place - side) / 2;
    setParent(index == 0 ? 0 : (index - 1) / 2 * 2 + side);
    addChild(4L * index + 2 + side);
    addChild(4L * index + 4 + side);
    return this;
  }

  Tree chains(int top, int chains) {
    int place = begin(top);
    if (place > 0) {
      setParent(Math.max(0, place - chains));
      addChild((long) place + chains);
    } else {
      for (int first = 1; first <= chains && first < size; first++) {
        addChild(first);
      }
    }
    return this;
  }

  /** With the radix 2, the binomial tree. */
  Tree knomial(int top, int radix) {
    int place = begin(top);
    for (long unit = 1; unit < size; unit *= radix) {
      long digit = place / unit % radix;
      if (digit != 0) {
        setParent((int) (place - digit * unit));
        break;
      }
      for (long step = unit; step < unit * radix && place + step < size; step += unit) {
        addChild(place + step);
      }
    }
    return this;
  }

  /** A binary tree under the last rank, in which each rank's subtree is the ranks just below it. */
  Tree inOrder() {
    begin(0);
    int lowest = 0;
    int node = size - 1;
    while (node != rank) {
      setParent(node);
      int middle = (lowest + node) / 2;
      if (rank >= middle) {
        lowest = middle;
        node--;
      } else {
        node = middle - 1;
      }
    }
    int middle = (lowest + node) / 2;
    if (node > middle) {
      addChild(node - 1);
    }
    if (middle > lowest) {
      addChild(middle - 1);
    }
    root = size - 1;
    return this;
  }

  /** Returns this rank's place, counted from the top. */
  private int begin(int top) {
    root = top;
    parent = Communicator.PROC_NULL;
    childCount = 0;
    return rank >= top ? rank - top : rank - top + size;
  }

  private int rankAt(int place) {
    return place < size - root ? place + root : place + root - size;
  }

  private void setParent(int place) {
    parent = rankAt(place);
  }

  private void addChild(long place) {
    if (place < size) {
      if (childCount == children.length) {
        children = Arrays.copyOf(children, 2 * childCount);
      }
      children[childCount++] = rankAt((int) place);
    }
  }
}
