     D CALLS           S              5P 0
     C     *ENTRY        PLIST
     C                   PARM                    N                 5 0
     C                   ADD       1             CALLS
     C                   ADD       CALLS         N
     C                   RETURN
