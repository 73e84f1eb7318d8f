FROM python:3.12-slim

# The build of PyTorch, from its own index. With "", or where that index is out of reach, it is PyPI's, with 4 GB of CUDA.
ARG TORCH="cpu"
# A package mirror. The image's history keeps it, so it must hold no password.
ARG PIP_INDEX_URL
COPY . /source
RUN pip install --no-cache-dir uv==0.13.15 \
    && set -- uv pip install --system --system-certs --no-cache --compile-bytecode ${PIP_INDEX_URL:+--default-index "$PIP_INDEX_URL"} "/source[train]" \
    && { "$@" ${TORCH:+--torch-backend "$TORCH"} || "$@"; } \
    && useradd --create-home whytree \
    && install -d -o whytree /workspace /home/whytree/.cache

USER whytree
ENV WHYTREE_WORKSPACE=/workspace NUMBA_CACHE_DIR=/home/whytree/.cache/numba
ENTRYPOINT ["whytree"]
CMD ["serve", "--host", "0.0.0.0"]
