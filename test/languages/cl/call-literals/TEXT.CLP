PGM &T
  DCL &T *CHAR 32
  SNDPGMMSG ('[' || &T || ']')
ENDPGM
