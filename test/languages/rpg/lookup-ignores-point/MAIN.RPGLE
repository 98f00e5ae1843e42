     D RATES           S              3P 1 DIM(2) INZ(12.5)
     D WANTED          S              3P 0 INZ(125)
     C     WANTED        LOOKUP    RATES                                  10
     C     *IN10         DSPLY
     C                   RETURN
